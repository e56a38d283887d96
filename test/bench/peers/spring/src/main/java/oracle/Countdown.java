package oracle;

import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.job.flow.JobExecutionDecider;
import org.springframework.batch.core.step.StepExecution;

public class Countdown implements JobExecutionDecider {
  private int left;

  public void setLeft(int left) {
    this.left = left;
  }

  @Override
  public FlowExecutionStatus decide(JobExecution job, StepExecution step) {
    return new FlowExecutionStatus(left-- > 0 ? "AGAIN" : "DONE");
  }
}
