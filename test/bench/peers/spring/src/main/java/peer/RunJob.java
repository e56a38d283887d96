package peer;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.core.io.FileSystemResource;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs one XML job and prints its statuses and counts as a line of JSON.
 *
 * <pre>java -cp 'target/classes:target/dependency/*' peer.RunJob REPOSITORY_FOLDER job.xml[#name] [name=value...]</pre>
 *
 * With no arguments it takes one such list from each line of its input, with tabs between the words.
 */
public final class RunJob {
  public static void main(String[] args) {
    Logger.getLogger("").setLevel(Level.WARNING);
    if (args.length > 0) System.exit("COMPLETED".equals(run(args).get("status")) ? 0 : 1);
    new BufferedReader(new InputStreamReader(System.in)).lines().forEach(line -> run(line.split("\t")));
  }

  private static Map<String, Object> run(String[] args) {
    String[] fileAndName = args[1].split("#");
    Map<String, Object> result;
    try (Container context = new Container(args[0])) {
      load(context, fileAndName[0]);
      Job job = fileAndName.length > 1 ? context.getBean(fileAndName[1], Job.class) : context.getBean(Job.class);
      result = describe(context.start(job, Container.parametersIn(args)));
    } catch (Exception refusal) {
      refusal.printStackTrace();
      result = Map.of("refusal", refusal.getClass().getSimpleName());
    }
    System.out.println(JsonMapper.shared().writeValueAsString(result));
    return result;
  }

  private static void load(Container context, String file) {
    context.load(new FileSystemResource(file));
    // The namespace has no attribute left by which a job step could be given its operator.
    for (String name : context.getBeanDefinitionNames()) {
      var values = context.getBeanDefinition(name).getPropertyValues();
      if (values.contains("job")) values.add("jobOperator", new RuntimeBeanReference("jobOperator"));
    }
    context.refresh();
  }

  private static Map<String, Object> describe(JobExecution execution) {
    Map<String, String> parameters = new LinkedHashMap<>();
    execution.getJobParameters().forEach(parameter -> parameters.put(parameter.name(), parameter.value().toString()));
    return Map.of(
        "status", execution.getStatus().name(),
        "exitStatus", execution.getExitStatus().getExitCode(),
        "instanceId", execution.getJobInstance().getId(),
        "parameters", parameters,
        "steps", execution.getStepExecutions().stream()
            .sorted(Comparator.comparing(StepExecution::getId))
            .map(RunJob::describe)
            .toList());
  }

  private static Map<String, Object> describe(StepExecution step) {
    return Map.of(
        "name", step.getStepName(),
        "status", step.getStatus().name(),
        "exitStatus", step.getExitStatus().getExitCode(),
        "counts", Map.of(
            "read", step.getReadCount(),
            "write", step.getWriteCount(),
            "filter", step.getFilterCount(),
            "commit", step.getCommitCount(),
            "rollback", step.getRollbackCount(),
            "readSkip", step.getReadSkipCount(),
            "processSkip", step.getProcessSkipCount(),
            "writeSkip", step.getWriteSkipCount()));
  }
}
