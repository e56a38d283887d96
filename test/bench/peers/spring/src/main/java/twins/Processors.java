package twins;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Locale;
import org.springframework.batch.infrastructure.item.ItemProcessor;

/** An order's cells are order_id, date, customer, country, sku, qty, price, status and note. */
final class Processors {
  static ItemProcessor<String[], String[]> of(String name) {
    return switch (name) {
      case "orders" -> Processors::priced;
      case "formulas" -> Processors::withFormulas;
      default -> throw new IllegalArgumentException("There is no processor " + name);
    };
  }

  private static String[] priced(String[] order) {
    if (order[7].equals("cancelled")) return null;
    BigDecimal total = new BigDecimal(order[5]).multiply(new BigDecimal(order[6])).setScale(2, RoundingMode.HALF_UP);
    return new String[] {order[0], order[1], order[2], order[3], total.stripTrailingZeros().toPlainString()};
  }

  private static String[] withFormulas(String[] order) {
    LocalDate date = LocalDate.parse(order[1]);
    return new String[] {
      order[0], order[2].toUpperCase(Locale.ROOT), order[3] + "-" + order[4].substring(4, 9),
      Integer.toString(date.getMonthValue()), date.plusDays(30).toString()
    };
  }
}
