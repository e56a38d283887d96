<?xml version="1.0" encoding="UTF-8"?>
<job id="reconciliation" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0">
  <split id="prepare" next="compare">
    <flow id="bank-side">
      <step id="read-bank">
        <chunk>
          <reader ref="csvReader">
            <properties>
              <property name="path" value="#{jobParameters['bank']}"/>
            </properties>
          </reader>
          <processor ref="transform">
            <properties>
              <property name="select" value="upper(trim(Reference)) as reference, Credit - Debit as amount"/>
            </properties>
          </processor>
          <writer ref="csvWriter">
            <properties>
              <property name="path" value="#{jobParameters['bankEntries']}"/>
            </properties>
          </writer>
        </chunk>
      </step>
    </flow>
    <flow id="ledger-side">
      <step id="read-ledger">
        <chunk>
          <reader ref="excelReader">
            <properties>
              <property name="path" value="#{jobParameters['ledger']}"/>
            </properties>
          </reader>
          <processor ref="transform">
            <properties>
              <property name="where" value="Status != 'draft'"/>
              <property name="select" value="upper(trim(Reference)) as reference, round(Amount, 2) as amount"/>
            </properties>
          </processor>
          <writer ref="csvWriter">
            <properties>
              <property name="path" value="#{jobParameters['ledgerEntries']}"/>
            </properties>
          </writer>
        </chunk>
      </step>
    </flow>
  </split>

  <step id="compare" next="verdict">
    <batchlet ref="sql">
      <properties>
        <property name="table.bank" value="#{jobParameters['bankEntries']}"/>
        <property name="table.ledger" value="#{jobParameters['ledgerEntries']}"/>
        <property name="types" value="reference text, amount decimal"/>
        <property name="decimalMark" value="."/>
        <property name="query" value="
          with entries as (
            select reference, amount as in_bank, null as in_ledger from bank
            union all
            select reference, null, amount from ledger
          ), totals as (
            select reference, sum(in_bank) as in_bank, sum(in_ledger) as in_ledger from entries group by reference
          )
          select reference,
            case when in_ledger is null then 'Not in the ledger'
                 when in_bank is null then 'Not at the bank'
                 else 'Amounts differ' end as finding,
            in_bank, in_ledger, coalesce(in_bank, 0) - coalesce(in_ledger, 0) as difference
          from totals
          where in_bank is distinct from in_ledger
          order by reference"/>
        <property name="path" value="#{jobParameters['differences']}"/>
      </properties>
    </batchlet>
  </step>

  <decision id="verdict" ref="condition">
    <properties>
      <property name="formula" value="written = 0"/>
    </properties>
    <end on="true" exit-status="BALANCED"/>
    <end on="false" exit-status="DIFFERENCES"/>
  </decision>
</job>
