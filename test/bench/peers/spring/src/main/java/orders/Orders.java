package orders;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.batch.core.partition.Partitioner;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemProcessor;
import org.springframework.batch.infrastructure.item.file.FlatFileHeaderCallback;
import org.springframework.batch.infrastructure.item.file.transform.FieldSet;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.core.io.FileSystemResource;

/** The beans of the orders job, written to be as quick as Spring's own reader and writer allow. */
public final class Orders {
  private static final String HEADER = "order_id,date,customer,country,total";

  public static class Total implements ItemProcessor<FieldSet, String[]> {
    @Override
    public String[] process(FieldSet order) {
      if (order.readString(7).equalsIgnoreCase("cancelled")) return null;
      BigDecimal total = order.readBigDecimal(5).multiply(order.readBigDecimal(6)).setScale(2, RoundingMode.HALF_UP);
      return new String[] {
        order.readRawString(0), order.readRawString(1), quoted(order.readRawString(2)), order.readRawString(3),
        total.stripTrailingZeros().toPlainString()
      };
    }

    /** DelimitedLineAggregator does not quote. */
    private static String quoted(String text) {
      return text.indexOf(',') < 0 && text.indexOf('"') < 0 ? text : '"' + text.replace("\"", "\"\"") + '"';
    }
  }

  public static class Header implements FlatFileHeaderCallback {
    @Override
    public void writeHeader(Writer writer) throws IOException {
      writer.write(HEADER);
    }
  }

  /** Cuts the file before lines that start with a digit, which in this data only records do. */
  public record Ranges(String file) implements Partitioner {
    @Override
    public Map<String, ExecutionContext> partition(int gridSize) {
      Map<String, ExecutionContext> partitions = new LinkedHashMap<>();
      try (RandomAccessFile input = new RandomAccessFile(file, "r")) {
        for (int index = 0; index < gridSize; index++) {
          long start = recordAfter(input, input.length() * index / gridSize);
          long end = recordAfter(input, input.length() * (index + 1) / gridSize);
          partitions.put("partition" + index, new ExecutionContext(Map.of("index", index, "start", start, "end", end)));
        }
      } catch (IOException error) {
        throw new IllegalStateException(error);
      }
      return partitions;
    }

    private static long recordAfter(RandomAccessFile input, long offset) throws IOException {
      input.seek(offset);
      for (int before = 0, at; (at = input.read()) >= 0; before = at) {
        if (before == '\n' && Character.isDigit(at)) return input.getFilePointer() - 1;
      }
      return input.length();
    }
  }

  public static class Range extends FileSystemResource {
    private final long start;
    private final long end;

    public Range(String file, long start, long end) {
      super(file);
      this.start = start;
      this.end = end;
    }

    @Override
    public InputStream getInputStream() throws IOException {
      InputStream whole = super.getInputStream();
      whole.skipNBytes(start);
      return new FilterInputStream(whole) {
        private long left = end - start;

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
          int count = left == 0 ? -1 : in.read(bytes, offset, (int) Math.min(length, left));
          left -= Math.max(count, 0);
          return count;
        }
      };
    }
  }

  public record Join(String output) implements Tasklet {
    @Override
    public RepeatStatus execute(StepContribution contribution, ChunkContext chunk) throws IOException {
      try (OutputStream joined = Files.newOutputStream(Path.of(output))) {
        joined.write((HEADER + "\n").getBytes());
        Path part;
        for (int index = 0; Files.exists(part = Path.of(output + "." + index)); index++) {
          Files.copy(part, joined);
          Files.delete(part);
        }
      }
      return RepeatStatus.FINISHED;
    }
  }
}
