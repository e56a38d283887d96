<?xml version="1.0" encoding="UTF-8"?>
<!-- Spring's stock file beans. -->
<b:beans xmlns="http://www.springframework.org/schema/batch" xmlns:b="http://www.springframework.org/schema/beans"
         xmlns:p="http://www.springframework.org/schema/p" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://www.springframework.org/schema/beans https://www.springframework.org/schema/beans/spring-beans.xsd
                             http://www.springframework.org/schema/batch https://www.springframework.org/schema/batch/spring-batch.xsd">
  <b:import resource="beans.xml"/>

  <job id="delimited">
    <step id="delimitedStep">
      <tasklet>
        <chunk reader="people" writer="reordered" commit-interval="2" skip-limit="1">
          <skippable-exception-classes><include class="org.springframework.batch.infrastructure.item.file.FlatFileParseException"/></skippable-exception-classes>
        </chunk>
      </tasklet>
    </step>
  </job>

  <job id="fixedLength">
    <step id="fixedLengthStep">
      <tasklet><chunk reader="fixedReader" writer="formatted" commit-interval="2"/></tasklet>
    </step>
  </job>

  <job id="ownMapper">
    <step id="ownMapperStep">
      <tasklet>
        <chunk reader="shouting" writer="lines" commit-interval="2" skip-limit="2">
          <skippable-exception-classes><include class="org.springframework.batch.infrastructure.item.file.FlatFileParseException"/></skippable-exception-classes>
        </chunk>
      </tasklet>
    </step>
  </job>

  <job id="framed">
    <step id="framedStep">
      <tasklet><chunk reader="framedReader" writer="framedWriter" commit-interval="2"/></tasklet>
      <listeners><listener ref="frame"/></listeners>
    </step>
  </job>

  <job id="appending">
    <step id="appendingStep">
      <tasklet><chunk reader="lineReader" writer="appendingWriter" commit-interval="2"/></tasklet>
    </step>
  </job>

  <job id="recordTypes">
    <step id="recordTypesStep">
      <tasklet><chunk reader="mixedReader" writer="fieldWriter" commit-interval="2"/></tasklet>
    </step>
  </job>

  <job id="manyFiles">
    <step id="manyFilesStep">
      <tasklet><chunk reader="allParts" writer="reordered" commit-interval="2"/></tasklet>
    </step>
  </job>

  <job id="numberedFiles">
    <step id="numberedFilesStep">
      <tasklet><chunk reader="numbers" writer="numbered" commit-interval="2"/></tasklet>
    </step>
  </job>

  <job id="optional">
    <step id="optionalStep">
      <tasklet><chunk reader="optionalReader" writer="lines" commit-interval="2"/></tasklet>
    </step>
  </job>

  <job id="composite">
    <step id="compositeStep">
      <tasklet>
        <chunk reader="numbers" writer="both" commit-interval="2" processor="chain" skip-limit="2">
          <skippable-exception-classes><include class="oracle.BadItem"/></skippable-exception-classes>
        </chunk>
      </tasklet>
    </step>
  </job>

  <job id="rejectFile">
    <step id="rejectFileStep">
      <tasklet>
        <chunk reader="numbers" writer="lines" commit-interval="2" processor="checker" skip-limit="2">
          <skippable-exception-classes><include class="oracle.BadItem"/></skippable-exception-classes>
          <streams><stream ref="rejects"/></streams>
        </chunk>
      </tasklet>
      <listeners><listener><b:bean class="oracle.SkipWriter" p:writer-ref="rejects"/></listener></listeners>
    </step>
  </job>

  <job id="delegating">
    <step id="delegatingStep">
      <tasklet>
        <chunk reader="pairs" writer="lines" commit-interval="2" processor="checker">
          <streams><stream ref="lineReader"/></streams>
        </chunk>
      </tasklet>
    </step>
  </job>

  <job id="jsonToXml">
    <step id="jsonToXmlStep">
      <tasklet><chunk reader="jsonReader" writer="xmlWriter" commit-interval="2"/></tasklet>
    </step>
  </job>

  <job id="xmlToJson">
    <step id="xmlToJsonStep">
      <tasklet><chunk reader="xmlReader" writer="jsonWriter" commit-interval="2"/></tasklet>
    </step>
  </job>

  <job id="eachFile">
    <step id="files"><partition step="oneFile" partitioner="parts"/></step>
  </job>
  <step id="oneFile">
    <tasklet><chunk reader="onePart" writer="partWriter" commit-interval="2"/></tasklet>
    <listeners><listener><b:bean class="oracle.OutputNamer"/></listener></listeners>
  </step>
  <b:bean id="parts" class="org.springframework.batch.core.partition.support.MultiResourcePartitioner" p:resources="file:data/part-*.csv"/>

  <b:bean id="commas" class="org.springframework.batch.infrastructure.item.file.transform.DelimitedLineTokenizer" p:names="name, city, credit"/>
  <b:bean id="person" class="org.springframework.batch.infrastructure.item.file.mapping.BeanWrapperFieldSetMapper" p:targetType="oracle.Person"/>
  <b:bean id="fields" class="org.springframework.batch.infrastructure.item.file.mapping.PassThroughFieldSetMapper"/>
  <b:bean id="wholeLine" class="org.springframework.batch.infrastructure.item.file.mapping.PassThroughLineMapper"/>
  <b:bean id="personLine" class="org.springframework.batch.infrastructure.item.file.mapping.DefaultLineMapper">
    <b:property name="lineTokenizer"><b:ref bean="commas"/></b:property>
    <b:property name="fieldSetMapper"><b:ref bean="person"/></b:property>
  </b:bean>
  <b:bean id="shoutedLine" class="org.springframework.batch.infrastructure.item.file.mapping.DefaultLineMapper">
    <b:property name="lineTokenizer"><b:ref bean="commas"/></b:property>
    <b:property name="fieldSetMapper"><b:bean class="oracle.Shouter"/></b:property>
  </b:bean>
  <b:bean id="fixedLine" class="org.springframework.batch.infrastructure.item.file.mapping.DefaultLineMapper">
    <b:property name="lineTokenizer">
      <b:bean class="org.springframework.batch.infrastructure.item.file.transform.FixedLengthTokenizer" p:names="name,city,credit">
        <b:constructor-arg value="1-6, 7, 13-19"/>
      </b:bean>
    </b:property>
    <b:property name="fieldSetMapper"><b:ref bean="person"/></b:property>
  </b:bean>
  <b:bean id="mixedLine" class="org.springframework.batch.infrastructure.item.file.mapping.PatternMatchingCompositeLineMapper">
    <b:constructor-arg>
      <b:map>
        <b:entry key="H*"><b:bean class="org.springframework.batch.infrastructure.item.file.transform.DelimitedLineTokenizer" p:delimiter="|" p:includedFields="0,2"/></b:entry>
        <b:entry key="*"><b:bean class="org.springframework.batch.infrastructure.item.file.transform.DelimitedLineTokenizer" p:names="a,b,c" p:strict="false" p:quoteCharacter="'"/></b:entry>
      </b:map>
    </b:constructor-arg>
    <b:constructor-arg><b:map><b:entry key="*" value-ref="fields"/></b:map></b:constructor-arg>
  </b:bean>

  <b:bean id="people" class="org.springframework.batch.infrastructure.item.file.FlatFileItemReader" scope="step"
          p:resource="#{jobParameters['input']}" p:linesToSkip="1">
    <b:constructor-arg ref="personLine"/>
  </b:bean>
  <b:bean id="shouting" class="org.springframework.batch.infrastructure.item.file.FlatFileItemReader" p:resource="file:data/people.csv" p:linesToSkip="1">
    <b:constructor-arg ref="shoutedLine"/>
  </b:bean>
  <b:bean id="fixedReader" class="org.springframework.batch.infrastructure.item.file.FlatFileItemReader" p:resource="file:data/people.txt" p:encoding="ISO-8859-1">
    <b:constructor-arg ref="fixedLine"/>
  </b:bean>
  <b:bean id="framedReader" class="org.springframework.batch.infrastructure.item.file.FlatFileItemReader" p:resource="file:data/people.csv" p:linesToSkip="1" p:maxItemCount="3"
          p:skippedLinesCallback-ref="frame">
    <b:constructor-arg ref="wholeLine"/>
  </b:bean>
  <b:bean id="lineReader" class="org.springframework.batch.infrastructure.item.file.FlatFileItemReader" p:resource="file:data/letters.txt">
    <b:constructor-arg ref="wholeLine"/>
  </b:bean>
  <b:bean id="optionalReader" class="org.springframework.batch.infrastructure.item.file.FlatFileItemReader" p:resource="file:data/none.txt" p:strict="false">
    <b:constructor-arg ref="wholeLine"/>
  </b:bean>
  <b:bean id="mixedReader" class="org.springframework.batch.infrastructure.item.file.FlatFileItemReader" p:resource="file:data/mixed.txt" p:comments="//,--">
    <b:constructor-arg ref="mixedLine"/>
  </b:bean>
  <b:bean id="onePart" class="org.springframework.batch.infrastructure.item.file.FlatFileItemReader" scope="step" p:resource="#{stepExecutionContext['fileName']}">
    <b:constructor-arg ref="personLine"/>
  </b:bean>
  <b:bean id="allParts" class="org.springframework.batch.infrastructure.item.file.MultiResourceItemReader" p:resources="file:data/part-*.csv">
    <b:constructor-arg><b:bean class="org.springframework.batch.infrastructure.item.file.FlatFileItemReader"><b:constructor-arg ref="personLine"/></b:bean></b:constructor-arg>
  </b:bean>
  <b:bean id="pairs" class="oracle.Pairs" p:delegate-ref="lineReader"/>
  <b:bean id="frame" class="oracle.Frame"/>

  <b:bean id="asItIs" class="org.springframework.batch.infrastructure.item.file.transform.PassThroughLineAggregator"/>
  <b:bean id="quotedFields" class="org.springframework.batch.infrastructure.item.file.transform.DelimitedLineAggregator" p:quoteCharacter="&quot;"/>
  <b:bean id="backwards" class="org.springframework.batch.infrastructure.item.file.transform.BeanWrapperFieldExtractor">
    <b:constructor-arg value="credit,city,name"/>
  </b:bean>
  <b:bean id="semicolons" class="org.springframework.batch.infrastructure.item.file.transform.DelimitedLineAggregator" p:delimiter=";" p:fieldExtractor-ref="backwards"/>
  <b:bean id="columns" class="org.springframework.batch.infrastructure.item.file.transform.FormatterLineAggregator" p:fieldExtractor-ref="backwards" p:locale="de_DE">
    <b:constructor-arg value="%,10.2f|%-4.3s|%8S|%1$+08.1f|%&lt;(.0f%%"/>
  </b:bean>
  <b:bean id="reordered" class="org.springframework.batch.infrastructure.item.file.FlatFileItemWriter" p:resource="file:out.txt">
    <b:constructor-arg ref="semicolons"/>
  </b:bean>
  <b:bean id="formatted" class="org.springframework.batch.infrastructure.item.file.FlatFileItemWriter" p:resource="file:out.txt" p:lineSeparator="&#13;&#10;">
    <b:constructor-arg ref="columns"/>
  </b:bean>
  <b:bean id="lines" class="org.springframework.batch.infrastructure.item.file.FlatFileItemWriter" p:resource="file:out.txt" p:shouldDeleteIfEmpty="true">
    <b:constructor-arg ref="asItIs"/>
  </b:bean>
  <b:bean id="fieldWriter" class="org.springframework.batch.infrastructure.item.file.FlatFileItemWriter" p:resource="file:out.txt">
    <b:constructor-arg ref="quotedFields"/>
  </b:bean>
  <b:bean id="rejects" class="org.springframework.batch.infrastructure.item.file.FlatFileItemWriter" p:resource="file:rejects.txt" p:name="rejects">
    <b:constructor-arg ref="asItIs"/>
  </b:bean>
  <b:bean id="appendingWriter" class="org.springframework.batch.infrastructure.item.file.FlatFileItemWriter" p:resource="file:out.txt" p:appendAllowed="true" p:headerCallback-ref="frame">
    <b:constructor-arg ref="asItIs"/>
  </b:bean>
  <b:bean id="framedWriter" class="org.springframework.batch.infrastructure.item.file.FlatFileItemWriter" p:resource="file:out.txt"
          p:headerCallback-ref="frame" p:footerCallback-ref="frame">
    <b:constructor-arg ref="asItIs"/>
  </b:bean>
  <b:bean id="partWriter" class="org.springframework.batch.infrastructure.item.file.FlatFileItemWriter" scope="step" p:resource="#{stepExecutionContext['output']}">
    <b:constructor-arg ref="semicolons"/>
  </b:bean>
  <b:bean id="numbered" class="org.springframework.batch.infrastructure.item.file.MultiResourceItemWriter"
          p:resource="file:out" p:itemCountLimitPerResource="3">
    <b:constructor-arg>
      <b:bean class="org.springframework.batch.infrastructure.item.file.FlatFileItemWriter" p:headerCallback-ref="frame">
        <b:constructor-arg ref="asItIs"/>
      </b:bean>
    </b:constructor-arg>
  </b:bean>
  <b:bean id="both" class="org.springframework.batch.infrastructure.item.support.CompositeItemWriter">
    <b:constructor-arg><b:list><b:ref bean="lines"/><b:ref bean="appender"/></b:list></b:constructor-arg>
  </b:bean>
  <b:bean id="chain" class="org.springframework.batch.infrastructure.item.support.CompositeItemProcessor">
    <b:constructor-arg>
      <b:list><b:ref bean="checker"/><b:bean class="org.springframework.batch.infrastructure.item.support.PassThroughItemProcessor"/></b:list>
    </b:constructor-arg>
  </b:bean>

  <b:bean id="xstream" class="org.springframework.oxm.xstream.XStreamMarshaller">
    <b:property name="aliases"><b:map><b:entry key="place" value="oracle.Place"/></b:map></b:property>
    <b:property name="typePermissions"><b:bean class="com.thoughtworks.xstream.security.AnyTypePermission"/></b:property>
  </b:bean>
  <b:bean id="xmlReader" class="org.springframework.batch.infrastructure.item.xml.StaxEventItemReader" p:resource="file:data/places.xml" p:fragmentRootElementName="place">
    <b:constructor-arg ref="xstream"/>
  </b:bean>
  <b:bean id="xmlWriter" class="org.springframework.batch.infrastructure.item.xml.StaxEventItemWriter" p:resource="file:out.xml" p:rootTagName="places">
    <b:constructor-arg ref="xstream"/>
  </b:bean>
  <b:bean id="jsonReader" class="org.springframework.batch.infrastructure.item.json.JsonItemReader">
    <b:constructor-arg value="file:data/places.json"/>
    <b:constructor-arg><b:bean class="org.springframework.batch.infrastructure.item.json.JacksonJsonObjectReader"><b:constructor-arg value="oracle.Place"/></b:bean></b:constructor-arg>
  </b:bean>
  <b:bean id="jsonWriter" class="org.springframework.batch.infrastructure.item.json.JsonFileItemWriter">
    <b:constructor-arg value="file:out.json"/>
    <b:constructor-arg><b:bean class="org.springframework.batch.infrastructure.item.json.JacksonJsonObjectMarshaller"/></b:constructor-arg>
  </b:bean>
</b:beans>
