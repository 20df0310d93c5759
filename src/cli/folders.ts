import envPaths from "env-paths";

export const OWN_FOLDERS = envPaths("tabfarm", { suffix: "" });
