<?xml version="1.0" encoding="UTF-8"?>
<!-- What every job needs around it: a repository in an H2 file, an operator, and the two batch scopes. -->
<beans xmlns="http://www.springframework.org/schema/beans" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="http://www.springframework.org/schema/beans https://www.springframework.org/schema/beans/spring-beans.xsd">
  <bean id="transactionManager" class="org.springframework.jdbc.support.JdbcTransactionManager">
    <constructor-arg ref="dataSource"/>
  </bean>
  <bean id="jobRepository" class="org.springframework.batch.core.repository.support.JdbcJobRepositoryFactoryBean">
    <property name="dataSource" ref="dataSource"/>
    <property name="transactionManager" ref="transactionManager"/>
  </bean>
  <bean id="jobOperator" class="org.springframework.batch.core.launch.support.TaskExecutorJobOperator">
    <property name="jobRepository" ref="jobRepository"/>
    <property name="jobRegistry" ref="jobRegistry"/>
  </bean>
  <bean id="jobRegistry" class="org.springframework.batch.core.configuration.support.MapJobRegistry"/>
</beans>
