package oracle;

import com.fasterxml.jackson.annotation.JsonPropertyOrder;

@JsonPropertyOrder({"name", "city"})
public class Place {
  public String name;
  public String city;
}
