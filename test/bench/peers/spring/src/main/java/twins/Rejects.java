package twins;

import org.springframework.batch.core.listener.SkipListener;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ItemStreamException;
import org.springframework.batch.infrastructure.item.file.FlatFileItemWriter;
import org.springframework.core.io.FileSystemResource;

/** Writes each skipped row with its reason, to a file that is checkpointed with the step. */
class Rejects extends FlatFileItemWriter<String[]> implements SkipListener<String[], String[]> {
  Rejects(String path) {
    super(new FileSystemResource(path), Writers::csvLine);
    setName("rejects");
  }

  @Override
  public void onSkipInProcess(String[] row, Throwable reason) {
    try {
      write(Chunk.<String[]>of(new String[] {Writers.csvLine(row), reason.toString()}));
    } catch (Exception error) {
      throw new ItemStreamException(error);
    }
  }
}
