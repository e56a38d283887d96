package oracle;

import org.springframework.batch.core.listener.SkipListener;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ItemWriter;

public class SkipWriter implements SkipListener<String, String> {
  private ItemWriter<String> writer;

  public void setWriter(ItemWriter<String> writer) {
    this.writer = writer;
  }

  @Override
  public void onSkipInProcess(String item, Throwable error) {
    try {
      writer.write(Chunk.of(item));
    } catch (Exception failure) {
      throw new IllegalStateException(failure);
    }
  }
}
