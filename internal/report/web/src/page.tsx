import { render } from "preact";
import { App } from "./page/app";

document.body.replaceChildren();
render(<App />, document.body);
