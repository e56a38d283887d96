package oracle;

import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.batch.core.partition.Partitioner;
import org.springframework.batch.infrastructure.item.ExecutionContext;

public class Ranges implements Partitioner {
  @Override
  public Map<String, ExecutionContext> partition(int gridSize) {
    Map<String, ExecutionContext> partitions = new LinkedHashMap<>();
    for (int index = 0; index < gridSize; index++) {
      partitions.put("range" + index, new ExecutionContext(Map.of("first", 3 * index + 1, "last", 3 * index + 3)));
    }
    return partitions;
  }
}
