package oracle;

import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamReader;

public class Numbers extends Faulty implements ItemStreamReader<String> {
  private int first = 1;
  private int last;
  private int next;

  public void setFirst(int first) {
    this.first = first;
  }

  public void setLast(int last) {
    this.last = last;
  }

  @Override
  public void open(ExecutionContext context) {
    next = context.getInt("next", first);
  }

  @Override
  public String read() {
    if (next > last) return null;
    String item = String.valueOf(next++);
    check(item);
    return item;
  }

  @Override
  public void update(ExecutionContext context) {
    context.putInt("next", next);
  }
}
