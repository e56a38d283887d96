<?xml version="1.0" encoding="UTF-8"?>
<!-- Transitions, decisions, splits and launching. -->
<b:beans xmlns="http://www.springframework.org/schema/batch" xmlns:b="http://www.springframework.org/schema/beans"
         xmlns:p="http://www.springframework.org/schema/p" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://www.springframework.org/schema/beans https://www.springframework.org/schema/beans/spring-beans.xsd
                             http://www.springframework.org/schema/batch https://www.springframework.org/schema/batch/spring-batch.xsd">
  <b:import resource="beans.xml"/>

  <job id="sequence">
    <step id="s1" parent="aTask" next="s2"/>
    <step id="s2" next="s3"><tasklet ref="task" allow-start-if-complete="true"/></step>
    <step id="s3"><tasklet ref="task" start-limit="2"/></step>
  </job>

  <job id="patterns">
    <step id="p1">
      <tasklet ref="exiting"/>
      <end on="*" exit-code="ANY"/>
      <end on="A*" exit-code="PREFIX"/>
      <fail on="A*C*" exit-code="TWO STARS"/>
      <next on="A?" to="p2"/>
      <end on="AB" exit-code="EXACT"/>
    </step>
    <step id="p2" parent="aTask"/>
  </job>

  <job id="unmatched">
    <step id="u1"><tasklet ref="exiting"/><next on="GO" to="u2"/></step>
    <step id="u2" parent="aTask"/>
  </job>

  <job id="recovery">
    <step id="r1" parent="aTask"><next on="FAILED" to="r2"/><end on="*"/></step>
    <step id="r2" parent="aTask"/>
  </job>

  <job id="judged">
    <step id="j1" parent="aTask"><next on="*" to="verdict"/></step>
    <decision id="verdict" decider="verdicts"><fail on="AGAIN"/><next on="DONE" to="j2"/></decision>
    <step id="j2" parent="aTask"/>
  </job>
  <b:bean id="verdicts" class="oracle.Countdown" scope="job" p:left="#{jobParameters['left']}"/>

  <job id="pause">
    <step id="w1" parent="aTask"><stop on="*" restart="w2"/></step>
    <step id="w2" parent="aTask"/>
  </job>

  <job id="loop">
    <step id="l1" parent="aTask" next="more"/>
    <decision id="more" decider="countdown"><next on="AGAIN" to="l1"/><end on="DONE"/></decision>
  </job>
  <b:bean id="countdown" class="oracle.Countdown" p:left="2"/>

  <job id="nested">
    <flow id="n1" parent="inner"><next on="FAILED" to="n3"/><next on="*" to="n2"/></flow>
    <step id="n2" parent="aTask"/>
    <step id="n3" parent="aTask"/>
  </job>
  <flow id="inner">
    <step id="i1"><tasklet ref="exiting"/><end on="EARLY" exit-code="CUT SHORT"/><fail on="FAILED" exit-code="BROKEN"/><next on="*" to="i2"/></step>
    <step id="i2" parent="aTask"/>
  </flow>

  <job id="serialSplit">
    <split id="both" next="a4">
      <flow><step id="a1" parent="aTask" next="a2"/><step id="a2" parent="aTask"/></flow>
      <flow><step id="a3" parent="aTask"/></flow>
    </split>
    <step id="a4" parent="aTask"/>
  </job>

  <job id="threadedSplit">
    <split id="together" task-executor="threads" next="t3">
      <flow><step id="t1" parent="aTask"/></flow>
      <flow><step id="t2" parent="aTask"/></flow>
    </split>
    <step id="t3" parent="aTask"/>
  </job>

  <job id="promotion">
    <step id="count" next="tell">
      <tasklet><b:bean class="oracle.Task" p:turns="3"/></tasklet>
      <listeners>
        <listener><b:bean class="org.springframework.batch.core.listener.ExecutionContextPromotionListener" p:keys="turn"/></listener>
      </listeners>
    </step>
    <step id="tell"><tasklet ref="teller"/></step>
  </job>
  <b:bean id="teller" class="oracle.Task" scope="step" p:fail="#{jobParameters['fail']}"
          p:say="#{jobExecutionContext['turn'] + 1} and #{jobExecutionContext['none'] ?: 'nothing'}"/>

  <job id="outer">
    <step id="o1" next="o2"><job ref="sequence"/></step>
    <step id="o2" parent="aTask"/>
  </job>

  <job id="guarded" restartable="false">
    <step id="g1" parent="aTask"/>
    <validator><b:bean class="org.springframework.batch.core.job.parameters.DefaultJobParametersValidator" p:requiredKeys="day"/></validator>
  </job>

  <job id="numbered" incrementer="runId"><step id="k1" parent="aTask"/></job>
  <b:bean id="runId" class="org.springframework.batch.core.job.parameters.RunIdIncrementer"/>

  <job id="command">
    <step id="c1">
      <tasklet>
        <b:bean class="org.springframework.batch.core.step.tasklet.SystemCommandTasklet" scope="step" p:command="node,-e,#{jobParameters['script']}"
                p:timeout="60000" p:terminationCheckInterval="20"/>
      </tasklet>
    </step>
  </job>
</b:beans>
