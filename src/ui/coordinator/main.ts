import { mount } from "svelte";
import { ignoreSecondClicks } from "../shared/second-clicks.ts";
import "../shared/style.css";
import App from "./App.svelte";

ignoreSecondClicks();
mount(App, { target: document.body });
