import { drawFile } from "./common/file";
import { RowsResult } from "./rows/result";

drawFile(RowsResult);
