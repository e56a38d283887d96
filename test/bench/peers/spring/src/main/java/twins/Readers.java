package twins;

import java.text.NumberFormat;
import java.text.SimpleDateFormat;
import java.util.Locale;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.file.*;
import org.springframework.batch.infrastructure.item.file.separator.DefaultRecordSeparatorPolicy;
import org.springframework.batch.infrastructure.item.file.transform.*;
import org.springframework.batch.infrastructure.item.json.*;
import org.springframework.batch.infrastructure.item.xml.StaxEventItemReader;
import org.springframework.core.io.Resource;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** Spring's stock readers. An item is an array of cells, which spares them the binding of beans by reflection. */
final class Readers {
  static ItemStreamReader<String[]> of(String format, Share share, String pattern) {
    ResourceAwareItemReaderItemStream<String[]> reader = switch (format) {
      case "csv", "multiline-csv" -> {
        FlatFileItemReader<String[]> csv = lines(new DelimitedLineTokenizer());
        csv.setLinesToSkip(share.startsAtTop() ? 1 : 0);
        if (format.equals("multiline-csv")) csv.setRecordSeparatorPolicy(new DefaultRecordSeparatorPolicy());
        yield csv;
      }
      case "log" -> lines(new RegexLineTokenizer(pattern));
      case "txt" -> fixedWidth();
      case "jsonl" -> {
        ObjectReader json = JsonMapper.shared().readerFor(Priced.class);
        yield new FlatFileItemReader<>((line, number) -> json.<Priced>readValue(line).cells());
      }
      case "json" -> new JsonItemReader<>(share.files()[0], new JsonCells());
      case "xml" -> {
        StaxEventItemReader<String[]> xml = new StaxEventItemReader<>(new XmlCells(null));
        xml.setFragmentRootElementName("record");
        yield xml;
      }
      default -> throw new IllegalArgumentException("There is no reader for " + format);
    };
    if (share.files().length == 1) {
      reader.setResource(share.files()[0]);
      return reader;
    }
    MultiResourceItemReader<String[]> files = new MultiResourceItemReader<>(reader);
    files.setResources(share.files());
    return files;
  }

  private static FlatFileItemReader<String[]> lines(AbstractLineTokenizer tokenizer) {
    shareFormats(tokenizer);
    return new FlatFileItemReader<>((line, number) -> tokenizer.tokenize(line).getValues());
  }

  private static FlatFileItemReader<String[]> fixedWidth() {
    FixedLengthTokenizer tokenizer = new FixedLengthTokenizer(
        new Range(1, 10), new Range(11, 20), new Range(21, 40), new Range(41, 42), new Range(43, 54));
    shareFormats(tokenizer);
    return new FlatFileItemReader<>((line, number) -> {
      String[] cells = tokenizer.tokenize(line).getValues();
      for (int index = 0; index < cells.length; index++) cells[index] = cells[index].trim();
      return cells;
    });
  }

  /** Without this, Spring makes a date format and a number format for every line. */
  private static void shareFormats(AbstractLineTokenizer tokenizer) {
    tokenizer.setFieldSetFactory(
        new DefaultFieldSetFactory(new SimpleDateFormat("yyyy-MM-dd"), NumberFormat.getInstance(Locale.US)));
  }

  private static class JsonCells implements JsonObjectReader<String[]> {
    private final JacksonJsonObjectReader<Priced> objects = new JacksonJsonObjectReader<>(Priced.class);

    @Override
    public void open(Resource file) throws Exception {
      objects.open(file);
    }

    @Override
    public String[] read() throws Exception {
      Priced row = objects.read();
      return row == null ? null : row.cells();
    }

    @Override
    public void close() throws Exception {
      objects.close();
    }
  }
}
