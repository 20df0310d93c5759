// Turns code for one ray into code for four: a branch becomes a mask of the rays that take it.
import type { Routine, Statement, StatementOf, Value } from "../program.ts";
import { emitLoad, emitStore, scalarAccess } from "./accesses.ts";
import { Assembler, isWide } from "./assembler.ts";
import { BLOCK, branch, branchIf, call, ELSE, END, get, i32, I32, IF, LOOP, SELECT, set, tee } from "./encoding.ts";
import { v128, V128, type Bytes, type WasmFunction } from "./encoding.ts";
import { VECTOR_BYTES, type Layout } from "./layout.ts";
import { emitOperation } from "./operations.ts";
import { isWorthSkipping } from "./skipping.ts";

class RoutineEmitter {
  /** The mask under which each variable was declared. Assigning under that same mask needs no blend. */
  private readonly declaredUnder = new Map<Value, number | undefined>();
  private depth = 0;
  private loopDepth = 0;
  private inSection = false;

  constructor(
    private readonly out: Assembler,
    private readonly procedures: Routine[],
  ) {}

  block(statements: Statement[]): void {
    for (const statement of statements) this.statement(statement);
  }

  private statement(statement: Statement): void {
    const { out } = this;
    switch (statement.type) {
      case "compute":
        emitOperation(out, statement);
        return out.define(statement.result);
      case "declare":
        out.push(statement.value, isWide(statement.variable));
        this.declaredUnder.set(statement.variable, out.active);
        return out.define(statement.variable);
      case "read":
        out.push(statement.variable);
        return out.define(statement.result);
      case "assign":
        return this.assign(statement);
      case "load":
        return emitLoad(out, statement);
      case "store":
        return emitStore(out, statement, this.inSection);
      case "if":
        return isWide(statement.condition) ? this.divergentIf(statement) : this.plainIf(statement);
      case "loop":
        return this.loop(statement);
      case "exit":
        return this.exit(statement);
      case "eachLane":
        return this.eachLane(statement);
      case "call":
        out.pushActive();
        for (const arg of statement.args) out.push(arg, true);
        out.write(call(this.procedures.indexOf(statement.procedure)));
        return statement.results.toReversed().forEach((result) => out.define(result));
    }
  }

  private nested(opener: Bytes, body: () => void): void {
    this.out.write(opener);
    this.depth++;
    this.out.scoped(body);
    this.depth--;
    this.out.write(END);
  }

  private assign({ variable, value, only }: StatementOf<"assign">): void {
    const { out } = this;
    const wide = isWide(variable);
    const diverged = variable.spread === "lanes" && this.declaredUnder.get(variable) !== out.active;
    out.push(value, wide);
    if (only || diverged) {
      out.push(variable);
      if (only) out.push(only, wide);
      else out.pushActive();
      if (only && diverged) out.maskOff();
      out.write(wide ? v128.bitselect : SELECT);
    }
    out.write(set(out.local(variable)));
  }

  private plainIf({ condition, body, otherwise }: StatementOf<"if">): void {
    this.out.push(condition);
    this.nested(IF, () => {
      this.block(body);
      if (otherwise.length > 0) this.out.write(ELSE);
      this.block(otherwise);
    });
  }

  private divergentIf({ condition, body, otherwise }: StatementOf<"if">): void {
    const { out } = this;
    const side = (statements: Statement[], combine: Bytes): void => {
      if (statements.length === 0) return;
      out.pushActive();
      out.push(condition);
      out.write(combine);
      out.withActive(out.keep(V128), () => {
        if (!isWorthSkipping(statements)) return this.block(statements);
        out.write(get(out.active!), v128.anyTrue);
        this.nested(IF, () => this.block(statements));
      });
    };
    side(body, v128.and);
    side(otherwise, v128.andNot);
  }

  private loop({ body }: StatementOf<"loop">): void {
    const { out } = this;
    const diverges = body.some((statement) => statement.type === "exit" && isWide(statement.condition));
    if (diverges) out.pushActive();
    out.withActive(diverges ? out.keep(V128) : out.active, () => {
      const outer = this.loopDepth;
      this.nested(BLOCK, () => {
        this.loopDepth = this.depth;
        this.nested(LOOP, () => {
          this.block(body);
          out.write(branch(0));
        });
      });
      this.loopDepth = outer;
    });
  }

  private exit({ condition }: StatementOf<"exit">): void {
    const { out } = this;
    if (isWide(condition)) out.pushActive();
    out.push(condition);
    if (isWide(condition)) out.write(v128.andNot, tee(out.active!), v128.anyTrue, i32.isZero);
    out.write(branchIf(this.depth - this.loopDepth));
  }

  /** Arguments and results pass through memory, where a lane can be chosen at run time. */
  private eachLane({ args, results, section }: StatementOf<"eachLane">): void {
    const { out } = this;
    const argAddresses = args.map((arg) => {
      const address = out.layout.reserve(VECTOR_BYTES);
      out.write(i32.constant(0));
      out.push(arg, true);
      out.write(v128.store(address));
      return address;
    });
    const resultAddresses = results.map(() => out.layout.reserve(VECTOR_BYTES));
    out.pushActive();
    out.write(v128.bitmask);
    const waiting = out.keep(I32);
    this.inSection = true;
    this.nested(LOOP, () => {
      out.write(get(waiting), i32.trailingZeros, i32.constant(2), i32.shl);
      const lane = get(out.keep(I32));
      section.parameters.forEach((parameter, index) => {
        out.write(lane, scalarAccess(parameter).load(argAddresses[index]));
        if (parameter.kind === "mask") out.write(i32.constant(1), i32.and);
        out.define(parameter);
      });
      out.withActive(undefined, () => {
        this.block(section.body);
        section.returns.forEach((value, index) => {
          out.write(lane, value.kind === "mask" ? i32.constant(0) : []);
          out.push(value);
          out.write(value.kind === "mask" ? i32.sub : [], scalarAccess(value).store(resultAddresses[index]));
        });
      });
      out.write(get(waiting), get(waiting), i32.constant(1), i32.sub, i32.and, tee(waiting), branchIf(0));
    });
    this.inSection = false;
    results.forEach((result, index) => {
      out.write(i32.constant(0), v128.load(resultAddresses[index]));
      out.define(result);
    });
  }
}

/** A procedure's first parameter is the mask of the rays that call it. At least one ray always does. */
export function emitRoutine(routine: Routine, procedures: Routine[], layout: Layout): WasmFunction {
  const isProcedure = procedures.includes(routine);
  const out = new Assembler(layout, isProcedure ? [V128, ...routine.parameters.map((): typeof V128 => V128)] : []);
  routine.parameters.forEach((parameter, index) => out.bind(parameter, index + 1));
  out.active = isProcedure ? 0 : undefined;
  new RoutineEmitter(out, procedures).block(routine.body);
  for (const value of routine.returns) out.push(value, true);
  return out.finish(routine.returns.map(() => V128));
}
