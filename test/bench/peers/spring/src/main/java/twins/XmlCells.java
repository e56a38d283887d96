package twins;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.*;
import javax.xml.stream.events.XMLEvent;
import javax.xml.transform.Result;
import javax.xml.transform.Source;
import org.springframework.oxm.Marshaller;
import org.springframework.oxm.Unmarshaller;
import org.springframework.util.xml.StaxUtils;

/** Maps a record's children to cells and back, straight from StAX events, with no binding library between. */
record XmlCells(String[] names) implements Marshaller, Unmarshaller {
  private static final XMLEventFactory EVENTS = XMLEventFactory.newFactory();

  @Override
  public boolean supports(Class<?> type) {
    return type == String[].class;
  }

  @Override
  public Object unmarshal(Source source) throws IOException {
    XMLEventReader events = StaxUtils.getXMLEventReader(source);
    List<String> cells = new ArrayList<>();
    try {
      // Spring's reader of fragments keeps its place only through nextEvent.
      StringBuilder text = new StringBuilder();
      for (XMLEvent event; !(event = events.nextEvent()).isEndDocument(); ) {
        if (event.isStartElement()) text.setLength(0);
        else if (event.isCharacters()) text.append(event.asCharacters().getData());
        else if (event.isEndElement()) cells.add(text.toString());
      }
    } catch (XMLStreamException error) {
      throw new IOException(error);
    }
    // The last element to end is the record itself.
    return cells.subList(0, cells.size() - 1).toArray(String[]::new);
  }

  @Override
  public void marshal(Object item, Result result) throws IOException {
    XMLEventWriter events = StaxUtils.getXMLEventWriter(result);
    try {
      events.add(EVENTS.createStartElement("", "", "record"));
      for (int index = 0; index < names.length; index++) {
        events.add(EVENTS.createStartElement("", "", names[index]));
        events.add(EVENTS.createCharacters(((String[]) item)[index]));
        events.add(EVENTS.createEndElement("", "", names[index]));
      }
      events.add(EVENTS.createEndElement("", "", "record"));
    } catch (XMLStreamException error) {
      throw new IOException(error);
    }
  }
}
