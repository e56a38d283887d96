<?xml version="1.0" encoding="UTF-8"?>
<!-- The twins of test/fixtures/orders: orders.xml#orders and orders.xml#orders-parallel, with input, output and chunk. -->
<beans xmlns="http://www.springframework.org/schema/beans" xmlns:batch="http://www.springframework.org/schema/batch"
       xmlns:p="http://www.springframework.org/schema/p" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="http://www.springframework.org/schema/beans https://www.springframework.org/schema/beans/spring-beans.xsd
                           http://www.springframework.org/schema/batch https://www.springframework.org/schema/batch/spring-batch.xsd">

  <batch:job id="orders">
    <batch:step id="clean">
      <batch:tasklet>
        <batch:chunk reader="reader" processor="total" writer="writer" commit-interval="#{jobParameters['chunk'] ?: 10}"/>
      </batch:tasklet>
    </batch:step>
  </batch:job>

  <batch:job id="orders-parallel">
    <batch:step id="cleanRanges" next="join">
      <batch:partition step="cleanRange" partitioner="ranges">
        <batch:handler grid-size="#{T(java.lang.Runtime).getRuntime().availableProcessors()}" task-executor="threads"/>
      </batch:partition>
    </batch:step>
    <batch:step id="join">
      <batch:tasklet ref="joiner"/>
    </batch:step>
  </batch:job>

  <batch:step id="cleanRange">
    <batch:tasklet>
      <batch:chunk reader="rangeReader" processor="total" writer="rangeWriter" commit-interval="#{jobParameters['chunk'] ?: 10}"/>
    </batch:tasklet>
  </batch:step>

  <bean id="total" class="orders.Orders$Total"/>
  <bean id="threads" class="org.springframework.core.task.SimpleAsyncTaskExecutor"/>
  <bean id="ranges" class="orders.Orders$Ranges" scope="step">
    <constructor-arg value="#{jobParameters['input']}"/>
  </bean>
  <bean id="joiner" class="orders.Orders$Join" scope="step">
    <constructor-arg value="#{jobParameters['output']}"/>
  </bean>

  <bean id="anyReader" abstract="true" class="org.springframework.batch.infrastructure.item.file.FlatFileItemReader">
    <constructor-arg>
      <bean class="org.springframework.batch.infrastructure.item.file.mapping.DefaultLineMapper">
        <property name="lineTokenizer">
          <bean class="org.springframework.batch.infrastructure.item.file.transform.DelimitedLineTokenizer"/>
        </property>
        <property name="fieldSetMapper">
          <bean class="org.springframework.batch.infrastructure.item.file.mapping.PassThroughFieldSetMapper"/>
        </property>
      </bean>
    </constructor-arg>
    <property name="recordSeparatorPolicy">
      <bean class="org.springframework.batch.infrastructure.item.file.separator.DefaultRecordSeparatorPolicy"/>
    </property>
  </bean>
  <bean id="reader" parent="anyReader" scope="step" p:resource="file:#{jobParameters['input']}" p:linesToSkip="1"/>
  <bean id="rangeReader" parent="anyReader" scope="step">
    <property name="resource">
      <bean class="orders.Orders$Range">
        <constructor-arg value="#{jobParameters['input']}"/>
        <constructor-arg value="#{stepExecutionContext['start']}"/>
        <constructor-arg value="#{stepExecutionContext['end']}"/>
      </bean>
    </property>
  </bean>

  <bean id="anyWriter" abstract="true" class="org.springframework.batch.infrastructure.item.file.FlatFileItemWriter">
    <constructor-arg>
      <bean class="org.springframework.batch.infrastructure.item.file.transform.DelimitedLineAggregator"/>
    </constructor-arg>
    <property name="lineSeparator" value="&#10;"/>
  </bean>
  <bean id="writer" parent="anyWriter" scope="step" p:resource="file:#{jobParameters['output']}">
    <property name="headerCallback">
      <bean class="orders.Orders$Header"/>
    </property>
  </bean>
  <bean id="rangeWriter" parent="anyWriter" scope="step"
        p:resource="file:#{jobParameters['output']}.#{stepExecutionContext['index']}"/>
</beans>
