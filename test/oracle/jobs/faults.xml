<?xml version="1.0" encoding="UTF-8"?>
<!-- The chunk loop: listeners, skip, retry, write scanning and restart. -->
<b:beans xmlns="http://www.springframework.org/schema/batch" xmlns:b="http://www.springframework.org/schema/beans"
         xmlns:p="http://www.springframework.org/schema/p" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://www.springframework.org/schema/beans https://www.springframework.org/schema/beans/spring-beans.xsd
                             http://www.springframework.org/schema/batch https://www.springframework.org/schema/batch/spring-batch.xsd">
  <b:import resource="beans.xml"/>

  <job id="plain">
    <step id="plainStep" parent="aChunk">
      <listeners>
        <listener><b:bean class="oracle.Trace" p:name="1 " p:exit="NOOP"/></listener>
        <listener><b:bean class="oracle.Trace" p:name="2 "/></listener>
      </listeners>
    </step>
    <listeners><listener ref="trace"/></listeners>
  </job>

  <job id="skip">
    <step id="skipStep" parent="aChunk">
      <tasklet>
        <chunk skip-limit="3">
          <skippable-exception-classes><include class="oracle.BadItem"/></skippable-exception-classes>
        </chunk>
      </tasklet>
      <listeners><listener ref="trace"/></listeners>
    </step>
  </job>

  <job id="retry">
    <step id="retryStep" parent="aChunk">
      <tasklet>
        <chunk retry-limit="3">
          <retryable-exception-classes><include class="oracle.BadItem"/></retryable-exception-classes>
        </chunk>
      </tasklet>
      <listeners><listener ref="trace"/></listeners>
    </step>
  </job>

  <job id="retryThenSkip">
    <step id="retryThenSkipStep" parent="aChunk">
      <tasklet>
        <chunk retry-limit="2" skip-limit="3">
          <skippable-exception-classes><include class="oracle.BadItem"/></skippable-exception-classes>
          <retryable-exception-classes><include class="oracle.BadItem"/></retryable-exception-classes>
        </chunk>
      </tasklet>
      <listeners><listener ref="trace"/></listeners>
    </step>
  </job>

  <job id="noRollback">
    <step id="noRollbackStep" parent="aChunk">
      <tasklet>
        <chunk skip-limit="3">
          <skippable-exception-classes><include class="oracle.BadItem"/></skippable-exception-classes>
        </chunk>
        <no-rollback-exception-classes><include class="oracle.BadItem"/></no-rollback-exception-classes>
      </tasklet>
      <listeners><listener ref="trace"/></listeners>
    </step>
  </job>

  <job id="processOnce">
    <step id="processOnceStep" parent="aChunk">
      <tasklet>
        <chunk skip-limit="3" processor-transactional="false">
          <skippable-exception-classes><include class="oracle.BadItem"/></skippable-exception-classes>
        </chunk>
      </tasklet>
      <listeners><listener ref="trace"/></listeners>
    </step>
  </job>

  <job id="skipPolicy">
    <step id="skipPolicyStep" parent="aChunk">
      <tasklet>
        <chunk>
          <skip-policy><b:bean class="oracle.TwoSkips"/></skip-policy>
        </chunk>
      </tasklet>
      <listeners><listener ref="trace"/></listeners>
    </step>
  </job>

  <job id="completionPolicy">
    <step id="policyStep">
      <tasklet><chunk reader="numbers" writer="appender" chunk-completion-policy="sized"/></tasklet>
    </step>
  </job>
  <b:bean id="sized" class="org.springframework.batch.infrastructure.repeat.policy.SimpleCompletionPolicy" scope="step"
          p:chunkSize="#{jobParameters['size']}"/>

  <job id="ranges">
    <step id="manager">
      <partition step="worker" partitioner="rangePartitioner"><handler grid-size="3" task-executor="threads"/></partition>
    </step>
  </job>
  <b:bean id="rangePartitioner" class="oracle.Ranges"/>
  <step id="worker">
    <tasklet>
      <chunk commit-interval="2">
        <reader><b:bean class="oracle.Numbers" scope="step" p:first="#{stepExecutionContext['first']}" p:last="#{stepExecutionContext['last']}"/></reader>
        <writer><b:bean class="oracle.Appender" scope="step" p:fail="#{jobParameters['badWrite']}"
                        p:file="from-#{stepExecutionContext['first']}.txt"/></writer>
      </chunk>
    </tasklet>
  </step>
</b:beans>
