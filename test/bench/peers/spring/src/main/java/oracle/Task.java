package oracle;

import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;

/** Runs `turns` times, fails if `fail` names it, and ends with `exit`. */
public class Task implements Tasklet {
  private String fail;
  private String exit;
  private String say;
  private int turns = 1;

  public void setFail(String fail) {
    this.fail = fail;
  }

  public void setExit(String exit) {
    this.exit = exit;
  }

  public void setSay(String say) {
    this.say = say;
  }

  public void setTurns(int turns) {
    this.turns = turns;
  }

  @Override
  public RepeatStatus execute(StepContribution contribution, ChunkContext chunk) {
    StepExecution step = contribution.getStepExecution();
    int turn = step.getExecutionContext().getInt("turn", 0) + 1;
    if (Faulty.listed(fail, step.getStepName())) throw new BadItem(step.getStepName());
    step.getExecutionContext().putInt("turn", turn);
    if (say != null) Faulty.append("said.txt", say);
    if (exit != null) contribution.setExitStatus(new ExitStatus(exit));
    return RepeatStatus.continueIf(turn < turns);
  }
}
