<?xml version="1.0" encoding="UTF-8"?>
<!-- Beans whose faults a launch chooses, by non-identifying parameters. -->
<b:beans xmlns="http://www.springframework.org/schema/batch" xmlns:b="http://www.springframework.org/schema/beans"
         xmlns:p="http://www.springframework.org/schema/p" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://www.springframework.org/schema/beans https://www.springframework.org/schema/beans/spring-beans.xsd
                             http://www.springframework.org/schema/batch https://www.springframework.org/schema/batch/spring-batch.xsd">
  <b:bean id="numbers" class="oracle.Numbers" scope="step" p:last="#{jobParameters['last'] ?: 7}" p:fail="#{jobParameters['badRead']}"/>
  <b:bean id="checker" class="oracle.Checker" scope="step" p:filter="#{jobParameters['filter']}"
          p:fail="#{jobParameters['badProcess']}" p:times="#{jobParameters['times'] ?: 999}"/>
  <b:bean id="appender" class="oracle.Appender" scope="step" p:fail="#{jobParameters['badWrite']}" p:times="#{jobParameters['times'] ?: 999}"/>
  <b:bean id="task" class="oracle.Task" scope="step" p:fail="#{jobParameters['fail']}"/>
  <b:bean id="exiting" class="oracle.Task" scope="step" p:fail="#{jobParameters['fail']}"
          p:exit="#{jobParameters['exit']}"/>
  <b:bean id="trace" class="oracle.Trace"/>
  <b:bean id="threads" class="org.springframework.core.task.SimpleAsyncTaskExecutor"/>
  <step id="aTask" abstract="true"><tasklet ref="task"/></step>
  <step id="aChunk" abstract="true">
    <tasklet><chunk reader="numbers" processor="checker" writer="appender" commit-interval="3"/></tasklet>
  </step>
</b:beans>
