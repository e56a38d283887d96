package twins;

/** A row of the JSON workloads, as Jackson binds it. */
public record Priced(String order_id, String date, String customer, String country, String total) {
  static Priced of(String[] cells) {
    return new Priced(cells[0], cells[1], cells[2], cells[3], cells[4]);
  }

  String[] cells() {
    return new String[] {order_id, date, customer, country, total};
  }
}
