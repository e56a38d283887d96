package oracle;

import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStreamReader;

/** Reads two of its delegate's items at a time. */
public class Pairs implements ItemReader<String> {
  private ItemStreamReader<String> delegate;

  public void setDelegate(ItemStreamReader<String> delegate) {
    this.delegate = delegate;
  }

  @Override
  public String read() throws Exception {
    String first = delegate.read();
    return first == null ? null : first + "+" + delegate.read();
  }
}
