<?xml version="1.0" encoding="UTF-8"?>
<job id="log-summary" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0">
  <!-- A chunk step can set a broken line aside, and resume in mid-file. A query could do neither. -->
  <step id="parse" next="summarise">
    <chunk skip-limit="#{jobParameters['skips']}?:100;">
      <reader ref="lineReader">
        <properties>
          <property name="path" value="#{jobParameters['log']}"/>
          <property name="preset" value="combined"/>
          <property name="types" value="time datetime, status integer, bytes integer"/>
        </properties>
      </reader>
      <writer ref="parquetWriter">
        <properties>
          <property name="path" value="#{jobParameters['requests']}"/>
        </properties>
      </writer>
      <skippable-exception-classes>
        <include class="DataError"/>
      </skippable-exception-classes>
    </chunk>
  </step>

  <step id="summarise">
    <batchlet ref="sql">
      <properties>
        <property name="table.requests" value="#{jobParameters['requests']}"/>
        <property name="query" value="
          select date_trunc('hour', time) as hour, split_part(path, '?', 1) as page,
            count(*) as requests,
            count(distinct host) as visitors,
            count(*) filter (where status >= 400) as errors,
            coalesce(sum(bytes), 0) as bytes
          from requests
          group by all
          order by hour, page"/>
        <property name="path" value="#{jobParameters['summary']}"/>
      </properties>
    </batchlet>
  </step>
</job>
