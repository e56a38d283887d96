package oracle;

import org.springframework.batch.infrastructure.item.ItemProcessor;

public class Checker extends Faulty implements ItemProcessor<String, String> {
  private String filter;

  public void setFilter(String filter) {
    this.filter = filter;
  }

  @Override
  public String process(String item) {
    append("processed.txt", item);
    check(item);
    return listed(filter, item) ? null : item;
  }
}
