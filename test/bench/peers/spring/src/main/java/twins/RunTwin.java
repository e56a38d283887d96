package twins;

import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.repository.JobRepository;
import peer.Container;

/**
 * Runs the twin of one of the benchmark's workloads. Twins are built in Java, and have no step-scoped beans, whose
 * proxies would cost time on every item.
 *
 * <pre>twins.RunTwin REPOSITORY_FOLDER rows|tiny-steps|split [name=value...]</pre>
 */
public final class RunTwin {
  public static void main(String[] args) throws Exception {
    Logger.getLogger("").setLevel(Level.WARNING);
    Properties parameters = Container.parametersIn(args);
    try (Container context = new Container(args[0])) {
      context.refresh();
      JobRepository repository = context.getBean(JobRepository.class);
      TaskJobs tasks = new TaskJobs(repository, parameters.getProperty("output"));
      Job job = switch (args[1]) {
        case "rows" -> new RowJob(repository, context.getBean(DataSource.class), parameters).build();
        case "tiny-steps" -> tasks.tinySteps();
        case "split" -> tasks.split();
        default -> throw new IllegalArgumentException("There is no job " + args[1]);
      };
      BatchStatus status = context.start(job, new Properties()).getStatus();
      if (status != BatchStatus.COMPLETED) throw new IllegalStateException("The job is " + status);
    }
  }
}
