package twins;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.springframework.batch.infrastructure.item.*;

/** The twin of artifacts/orders.ts#Appender: one write for each chunk, no sync, and its length as the checkpoint. */
class Appender implements ItemStreamWriter<String[]> {
  private final String path;
  private final String header;
  private FileOutputStream file;
  private long size;

  Appender(String path, String header) {
    this.path = path;
    this.header = header;
  }

  @Override
  public void open(ExecutionContext saved) {
    try {
      size = saved.getLong("size", 0);
      file = new FileOutputStream(path, true);
      file.getChannel().truncate(size);
      if (size == 0) append(header + "\n");
    } catch (IOException error) {
      throw new ItemStreamException(error);
    }
  }

  @Override
  public void write(Chunk<? extends String[]> rows) throws IOException {
    StringBuilder lines = new StringBuilder();
    for (String[] row : rows) lines.append(Writers.csvLine(row)).append('\n');
    append(lines.toString());
  }

  private void append(String text) throws IOException {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    file.write(bytes);
    size += bytes.length;
  }

  @Override
  public void update(ExecutionContext saved) {
    saved.putLong("size", size);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException error) {
      throw new ItemStreamException(error);
    }
  }
}
