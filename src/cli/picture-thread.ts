import { parentPort } from "node:worker_threads";
import { expose } from "comlink";
import nodeEndpoint from "comlink/dist/umd/node-adapter.js";
import { pictureWork } from "./picture-work.ts";

expose(pictureWork, nodeEndpoint(parentPort!));
