package oracle;

import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.listener.ChunkListener;
import org.springframework.batch.core.listener.ItemProcessListener;
import org.springframework.batch.core.listener.ItemReadListener;
import org.springframework.batch.core.listener.ItemWriteListener;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.listener.SkipListener;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.Chunk;

@SuppressWarnings("removal")
public class Trace implements StepExecutionListener, ChunkListener<String, String>, ItemReadListener<String>,
    ItemProcessListener<String, String>, ItemWriteListener<String>, SkipListener<String, String>, JobExecutionListener {
  private String name = "";
  private String exit;

  public void setName(String name) {
    this.name = name;
  }

  public void setExit(String exit) {
    this.exit = exit;
  }

  @Override
  public ExitStatus afterStep(StepExecution step) {
    say("afterStep " + step.getExitStatus().getExitCode());
    return exit == null ? null : new ExitStatus(exit);
  }

  @Override
  public void beforeJob(JobExecution job) {
    say("beforeJob");
  }

  @Override
  public void afterJob(JobExecution job) {
    say("afterJob " + job.getStatus());
  }

  @Override
  public void beforeStep(StepExecution step) {
    say("beforeStep");
  }

  @Override
  public void beforeChunk(ChunkContext chunk) {
    say("beforeChunk");
  }

  @Override
  public void afterChunk(ChunkContext chunk) {
    say("afterChunk");
  }

  @Override
  public void afterChunkError(ChunkContext chunk) {
    say("onError");
  }

  @Override
  public void afterRead(String item) {
    say("afterRead " + item);
  }

  @Override
  public void onReadError(Exception error) {
    say("onReadError");
  }

  @Override
  public void afterProcess(String item, String result) {
    say("afterProcess " + result);
  }

  @Override
  public void onProcessError(String item, Exception error) {
    say("onProcessError " + item);
  }

  @Override
  public void beforeWrite(Chunk<? extends String> items) {
    say("beforeWrite " + items.getItems());
  }

  @Override
  public void afterWrite(Chunk<? extends String> items) {
    say("afterWrite " + items.getItems());
  }

  @Override
  public void onWriteError(Exception error, Chunk<? extends String> items) {
    say("onWriteError " + items.getItems());
  }

  @Override
  public void onSkipInRead(Throwable error) {
    say("skipRead");
  }

  @Override
  public void onSkipInProcess(String item, Throwable error) {
    say("skipProcess " + item);
  }

  @Override
  public void onSkipInWrite(String item, Throwable error) {
    say("skipWrite " + item);
  }

  private void say(String event) {
    Faulty.append("trace.txt", name + event);
  }
}
