<?xml version="1.0"?>
<places>
  <place><name>Zoë "Z"</name><city>A &amp; B</city></place>
  <place><name>Bo</name><city>Oslo</city></place>
  <place><name>Cy</name><city>Rome</city></place>
</places>
