package oracle;

import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** Names a partition's output after its input. */
public class OutputNamer implements StepExecutionListener {
  @Override
  public void beforeStep(StepExecution step) {
    ExecutionContext context = step.getExecutionContext();
    context.putString("output", "file:copy-" + context.getString("fileName").replaceAll(".*/", ""));
  }
}
