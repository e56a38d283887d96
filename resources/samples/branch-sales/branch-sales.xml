<?xml version="1.0" encoding="UTF-8"?>
<job id="branch-sales" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0">
  <step id="price">
    <chunk skip-limit="#{jobParameters['skips']}?:10;">
      <reader ref="csvReader">
        <properties>
          <property name="path" value="#{jobParameters['sales']}"/>
        </properties>
      </reader>
      <processor ref="transform">
        <properties>
          <property name="select" value="
            lookup($regions, 'branch', branch, 'region') as region,
            branch, receipt, date, sku,
            lookup($prices, 'sku', sku, 'product') as product,
            qty,
            round(qty * lookup($prices, 'sku', sku, 'price'), 2) as total"/>
        </properties>
      </processor>
      <writer ref="csvWriter">
        <properties>
          <property name="path" value="#{jobParameters['output']}"/>
        </properties>
      </writer>
      <skippable-exception-classes>
        <include class="DataError"/>
      </skippable-exception-classes>
    </chunk>
  </step>
</job>
