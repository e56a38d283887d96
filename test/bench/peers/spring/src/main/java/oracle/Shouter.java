package oracle;

import org.springframework.batch.infrastructure.item.file.mapping.FieldSetMapper;
import org.springframework.batch.infrastructure.item.file.transform.FieldSet;

public class Shouter implements FieldSetMapper<String> {
  @Override
  public String mapFieldSet(FieldSet fields) {
    return fields.readString("name").toUpperCase() + "=" + 2 * fields.readInt(2);
  }
}
