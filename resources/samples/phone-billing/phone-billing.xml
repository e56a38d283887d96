<?xml version="1.0" encoding="UTF-8"?>
<job id="phone-billing" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0">
  <properties>
    <property name="cents_per_minute" value="12"/>
    <property name="monthly_fee_cents" value="900"/>
  </properties>
  <step id="rate-calls">
    <chunk item-count="50">
      <reader ref="csvReader">
        <properties>
          <property name="path" value="#{jobParameters['calls']}"/>
          <property name="firstItem" value="#{partitionPlan['firstItem']}"/>
          <property name="lastItem" value="#{partitionPlan['lastItem']}"/>
        </properties>
      </reader>
      <processor ref="CallRater">
        <properties>
          <property name="centsPerMinute" value="#{jobProperties['cents_per_minute']}"/>
        </properties>
      </processor>
      <writer ref="csvWriter">
        <properties>
          <property name="path" value="#{jobParameters['rated']}"/>
        </properties>
      </writer>
    </chunk>
    <partition>
      <mapper ref="CallRanges">
        <properties>
          <property name="path" value="#{jobParameters['calls']}"/>
          <property name="partitions" value="#{jobParameters['partitions']}?:4;"/>
        </properties>
      </mapper>
      <collector ref="UsageCollector"/>
      <analyzer ref="UsageAnalyzer"/>
      <reducer ref="BillReducer">
        <properties>
          <property name="path" value="#{jobParameters['bills']}"/>
          <property name="monthlyFeeCents" value="#{jobProperties['monthly_fee_cents']}"/>
        </properties>
      </reducer>
    </partition>
  </step>
</job>
