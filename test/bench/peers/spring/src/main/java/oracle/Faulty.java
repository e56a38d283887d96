package oracle;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fails on the items in `fail`, always or only the first `times`. Each class here has a twin in test/oracle/jobs. */
public class Faulty {
  private final Map<String, Integer> failures = new HashMap<>();
  private String fail;
  private int times = Integer.MAX_VALUE;

  public void setFail(String fail) {
    this.fail = fail;
  }

  public void setTimes(int times) {
    this.times = times;
  }

  protected void check(String item) {
    if (listed(fail, item) && failures.merge(item, 1, Integer::sum) <= times) throw new BadItem(item);
  }

  static boolean listed(String list, String item) {
    return list != null && List.of(list.split(" ")).contains(item);
  }

  static synchronized void append(String file, String line) {
    try {
      Files.writeString(Path.of(file), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
