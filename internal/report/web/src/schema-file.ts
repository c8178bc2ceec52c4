import { drawFile } from "./common/file";
import { SchemaResult } from "./schema/result";

drawFile(SchemaResult);
