package twins;

import org.springframework.batch.infrastructure.item.ItemStreamWriter;
import org.springframework.batch.infrastructure.item.file.FlatFileItemWriter;
import org.springframework.batch.infrastructure.item.file.transform.*;
import org.springframework.batch.infrastructure.item.json.*;
import org.springframework.batch.infrastructure.item.xml.StaxEventItemWriter;
import org.springframework.core.io.FileSystemResource;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/** Spring's stock writers, and the user's own. Only the first partition is given the header. */
final class Writers {
  static ItemStreamWriter<String[]> of(String format, String path, String header) {
    FileSystemResource file = new FileSystemResource(path);
    return switch (format) {
      case "csv" -> {
        FlatFileItemWriter<String[]> csv = lines(file, Writers::csvLine);
        if (header != null) csv.setHeaderCallback(writer -> writer.write(header));
        yield csv;
      }
      case "txt" -> lines(file, new FormatterLineAggregator<>("%-10s%-10s%-20s%-2s%-12s"));
      case "jsonl" -> lines(file, json()::marshal);
      case "json" -> new JsonFileItemWriter<>(file, json());
      case "xml" -> {
        StaxEventItemWriter<String[]> xml = new StaxEventItemWriter<>(file, new XmlCells(header.split(",")));
        xml.setRootTagName("records");
        yield xml;
      }
      case "appender" -> new Appender(path, header);
      default -> throw new IllegalArgumentException("There is no writer for " + format);
    };
  }

  private static FlatFileItemWriter<String[]> lines(FileSystemResource file, LineAggregator<String[]> aggregator) {
    FlatFileItemWriter<String[]> writer = new FlatFileItemWriter<>(file, aggregator);
    writer.setLineSeparator("\n");
    return writer;
  }

  /** DelimitedLineAggregator quotes every cell or none, and escapes nothing. */
  static String csvLine(String[] cells) {
    StringBuilder line = new StringBuilder(16 * cells.length);
    for (String cell : cells) {
      if (cell.indexOf(',') < 0 && cell.indexOf('"') < 0 && cell.indexOf('\n') < 0) line.append(cell);
      else line.append('"').append(cell.replace("\"", "\"\"")).append('"');
      line.append(',');
    }
    return line.substring(0, line.length() - 1);
  }

  private static JsonObjectMarshaller<String[]> json() {
    ObjectWriter json = JsonMapper.shared().writerFor(Priced.class);
    return cells -> json.writeValueAsString(Priced.of(cells));
  }
}
