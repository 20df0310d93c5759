/** Set by vite.config.ts. */
declare const KERNEL_VERSION: string;
