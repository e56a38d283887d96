<?xml version="1.0" encoding="UTF-8"?>
<job id="stocktake" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0">
  <split id="prepare" next="compare">
    <flow id="shelves">
      <step id="read-scans">
        <chunk>
          <reader ref="csvReader">
            <properties>
              <property name="path" value="#{jobParameters['scans']}"/>
            </properties>
          </reader>
          <processor ref="transform">
            <properties>
              <property name="select" value="upper(trim(SKU)) as sku, Boxes * [Per box] as units"/>
            </properties>
          </processor>
          <writer ref="csvWriter">
            <properties>
              <property name="path" value="#{jobParameters['counted']}"/>
            </properties>
          </writer>
        </chunk>
      </step>
    </flow>
    <flow id="books">
      <step id="read-stock">
        <chunk>
          <reader ref="excelReader">
            <properties>
              <property name="path" value="#{jobParameters['stock']}"/>
            </properties>
          </reader>
          <processor ref="transform">
            <properties>
              <property name="where" value="Status != 'in transit'"/>
              <property name="select" value="upper(trim(SKU)) as sku, number(Units) as units"/>
            </properties>
          </processor>
          <writer ref="csvWriter">
            <properties>
              <property name="path" value="#{jobParameters['expected']}"/>
            </properties>
          </writer>
        </chunk>
      </step>
    </flow>
  </split>

  <step id="compare" next="verdict">
    <batchlet ref="sql">
      <properties>
        <property name="table.counted" value="#{jobParameters['counted']}"/>
        <property name="table.expected" value="#{jobParameters['expected']}"/>
        <property name="types" value="sku text, units integer"/>
        <property name="query" value="
          select sku, sum(on_shelf) as on_shelf, sum(in_books) as in_books
          from (select sku, units as on_shelf, 0 as in_books from counted
                union all
                select sku, 0, units from expected)
          group by sku
          having sum(on_shelf) != sum(in_books)
          order by sku"/>
        <property name="path" value="#{jobParameters['differences']}"/>
      </properties>
    </batchlet>
  </step>

  <decision id="verdict" ref="condition">
    <properties>
      <property name="formula" value="if(written = 0, 'AGREED', 'RECOUNT')"/>
    </properties>
    <end on="AGREED"/>
    <next on="RECOUNT" to="list-recounts"/>
  </decision>

  <step id="list-recounts">
    <chunk>
      <reader ref="csvReader">
        <properties>
          <property name="path" value="#{jobParameters['differences']}"/>
        </properties>
      </reader>
      <processor ref="transform">
        <properties>
          <property name="select" value="sku as SKU, on_shelf - in_books as [Off by], '' as Recount"/>
        </properties>
      </processor>
      <writer ref="excelWriter">
        <properties>
          <property name="path" value="#{jobParameters['recounts']}"/>
        </properties>
      </writer>
    </chunk>
  </step>
</job>
