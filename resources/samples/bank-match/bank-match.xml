<?xml version="1.0" encoding="UTF-8"?>
<job id="bank-match" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0">
  <properties>
    <!-- Equal payments are numbered on each side, so that the second at the bank pairs with the second in the ledger. -->
    <property name="pairs" value="
      with payments as (
        select date, description, reference,
          coalesce(&quot;paid in&quot;, 0) - coalesce(&quot;paid out&quot;, 0) as amount
        from $bank
      ), at_bank as (
        select *, row_number() over (partition by reference, amount order by date, description) as nth from payments
      ), in_ledger as (
        select entry, date, account, reference, round(amount, 2) as amount,
          row_number() over (partition by reference, amount order by date, entry) as nth
        from $ledger
      ), pairs as (
        select b.date as banked, b.description, l.entry, l.date as booked, l.account,
          coalesce(l.reference, b.reference) as reference, coalesce(b.amount, l.amount) as amount,
          b.nth is not null as is_banked, l.nth is not null as is_booked
        from at_bank b
        full join in_ledger l on b.reference is not distinct from l.reference and b.amount = l.amount and b.nth = l.nth
      )"/>
    <property name="types" value="reference text, entry text, description text"/>
  </properties>

  <step id="matched" next="bank-only">
    <batchlet ref="sql">
      <properties>
        <property name="query" value="#{jobProperties['pairs']}
          select reference, amount, banked, description, entry, booked
          from pairs where is_banked and is_booked order by banked, entry"/>
        <property name="types" value="#{jobProperties['types']}"/>
        <property name="dateFormat" value="#{jobParameters['dateFormat']}"/>
        <property name="table.bank.encoding" value="#{jobParameters['encoding']}"/>
        <property name="path" value="#{jobParameters['output']}"/>
        <property name="writer.sheet" value="Matched"/>
      </properties>
    </batchlet>
  </step>

  <step id="bank-only" next="ledger-only">
    <batchlet ref="sql">
      <properties>
        <property name="query" value="#{jobProperties['pairs']}
          select reference, amount, banked, description
          from pairs where not is_booked order by banked, description"/>
        <property name="types" value="#{jobProperties['types']}"/>
        <property name="dateFormat" value="#{jobParameters['dateFormat']}"/>
        <property name="table.bank.encoding" value="#{jobParameters['encoding']}"/>
        <property name="path" value="#{jobParameters['output']}"/>
        <property name="writer.sheet" value="Bank only"/>
      </properties>
    </batchlet>
  </step>

  <step id="ledger-only">
    <batchlet ref="sql">
      <properties>
        <property name="query" value="#{jobProperties['pairs']}
          select reference, amount, booked, entry, account
          from pairs where not is_banked order by booked, entry"/>
        <property name="types" value="#{jobProperties['types']}"/>
        <property name="dateFormat" value="#{jobParameters['dateFormat']}"/>
        <property name="table.bank.encoding" value="#{jobParameters['encoding']}"/>
        <property name="path" value="#{jobParameters['output']}"/>
        <property name="writer.sheet" value="Ledger only"/>
      </properties>
    </batchlet>
  </step>
</job>
