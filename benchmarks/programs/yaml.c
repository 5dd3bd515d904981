// LibYAML parses records, and writes them out in block style.
#include "yaml.h"

#include "common.h"

enum { RECORDS = 24000 };
static unsigned char output[RECORDS * 256];

int main(void) {
  char *records = make_records(RECORDS);
  yaml_parser_t parser;
  yaml_emitter_t emitter;
  size_t size;
  require(yaml_parser_initialize(&parser) && yaml_emitter_initialize(&emitter), "initialize");
  yaml_parser_set_input_string(&parser, (unsigned char *)records, strlen(records));
  yaml_emitter_set_output_string(&emitter, output, sizeof output, &size);
  for (int more = 1; more;) {
    yaml_event_t event;
    require(yaml_parser_parse(&parser, &event), "parse");
    more = event.type != YAML_STREAM_END_EVENT;
    if (event.type == YAML_SEQUENCE_START_EVENT)
      event.data.sequence_start.style = YAML_BLOCK_SEQUENCE_STYLE;
    if (event.type == YAML_MAPPING_START_EVENT)
      event.data.mapping_start.style = YAML_BLOCK_MAPPING_STYLE;
    require(yaml_emitter_emit(&emitter, &event), "emit");
  }
  report("yaml", checksum(0, output, size));
  return 0;
}
