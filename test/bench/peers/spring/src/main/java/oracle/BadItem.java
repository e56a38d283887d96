package oracle;

public class BadItem extends RuntimeException {
  public BadItem(String item) {
    super("bad " + item);
  }
}
