package oracle;

import java.io.IOException;
import java.io.Writer;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.file.FlatFileFooterCallback;
import org.springframework.batch.infrastructure.item.file.FlatFileHeaderCallback;
import org.springframework.batch.infrastructure.item.file.LineCallbackHandler;

/** Copies the input's header, and counts the written items in a footer. */
public class Frame implements LineCallbackHandler, FlatFileHeaderCallback, FlatFileFooterCallback, StepExecutionListener {
  private String header;
  private StepExecution step;

  @Override
  public void beforeStep(StepExecution step) {
    this.step = step;
  }

  @Override
  public void handleLine(String line) {
    header = line;
  }

  @Override
  public void writeHeader(Writer writer) throws IOException {
    writer.write("from " + header);
  }

  @Override
  public void writeFooter(Writer writer) throws IOException {
    writer.write("rows " + step.getWriteCount());
  }
}
