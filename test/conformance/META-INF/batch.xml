<batch-artifacts xmlns="https://jakarta.ee/xml/ns/jakartaee">
  <ref id="scripted" class="com.example.Script"/>
</batch-artifacts>
