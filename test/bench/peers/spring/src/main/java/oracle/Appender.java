package oracle;

import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ItemWriter;

public class Appender extends Faulty implements ItemWriter<String> {
  private String file = "written.txt";

  public void setFile(String file) {
    this.file = file;
  }

  @Override
  public void write(Chunk<? extends String> items) {
    items.forEach(this::check);
    append(file, items.getItems().toString());
  }
}
