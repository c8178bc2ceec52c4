import { drawFile } from "./common/file";
import { DataResult } from "./data/result";

drawFile(DataResult);
