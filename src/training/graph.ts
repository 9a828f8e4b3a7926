import { create, fromBinary, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType,
  ModelProtoSchema,
  TensorProto_DataType,
  type NodeProtoSchema,
  type TensorProtoSchema,
} from 'onnx-buf';

/** Named axes are dynamic. */
export type Shapes = Record<string, readonly (number | string)[]>;

export interface Tensor {
  shape: number[];
  values: Float32Array<ArrayBuffer>;
}

function describe(shapes: Shapes) {
  return Object.entries(shapes).map(([name, axes]) => {
    const dim = axes.map((axis) => ({
      value:
        typeof axis === 'string'
          ? { case: 'dimParam' as const, value: axis }
          : { case: 'dimValue' as const, value: BigInt(axis) },
    }));
    const value = { elemType: TensorProto_DataType.FLOAT, shape: { dim } };
    return { name, type: { value: { case: 'tensorType' as const, value } } };
  });
}

/** A whole number is taken for an integer, unless it is marked as a float. */
type Attribute = number | number[] | string | { float: number };

function typed(value: Attribute) {
  const { INTS, INT, FLOAT, STRING } = AttributeProto_AttributeType;
  if (Array.isArray(value)) return { type: INTS, ints: value.map(BigInt) };
  if (typeof value === 'string') return { type: STRING, s: new TextEncoder().encode(value) };
  if (typeof value === 'object') return { type: FLOAT, f: value.float };
  return Number.isInteger(value) ? { type: INT, i: BigInt(value) } : { type: FLOAT, f: value };
}

/** Builds an ONNX graph with float32 inputs and outputs. Each method returns the name of the value it adds. */
export class Graph {
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly constants: MessageInitShape<typeof TensorProtoSchema>[] = [];

  /** A graph that goes on from a model which this class encoded. */
  static extending(model: Uint8Array): Graph {
    const { node, initializer } = fromBinary(ModelProtoSchema, model).graph!;
    const graph = new Graph();
    graph.nodes.push(...node);
    graph.constants.push(...initializer);
    return graph;
  }

  constant({ shape, values }: { shape: number[]; values: Float32Array | Int8Array | Uint8Array | Int32Array }): string {
    const name = `constant${this.constants.length}`;
    const rawData = new Uint8Array(values.buffer as ArrayBuffer, values.byteOffset, values.byteLength);
    const { FLOAT, INT8, UINT8, INT32 } = TensorProto_DataType;
    const dataType = { Float32Array: FLOAT, Int8Array: INT8, Uint8Array: UINT8, Int32Array: INT32 }[
      values[Symbol.toStringTag]
    ];
    this.constants.push({ name, dims: shape.map(BigInt), dataType, rawData });
    return name;
  }

  integers(values: number[]): string {
    const name = `constant${this.constants.length}`;
    const dims = [BigInt(values.length)];
    this.constants.push({ name, dims, dataType: TensorProto_DataType.INT64, int64Data: values.map(BigInt) });
    return name;
  }

  node(opType: string, input: string[], attributes: Record<string, Attribute> = {}, output?: string): string {
    const name = output ?? `value${this.nodes.length}`;
    const attribute = Object.entries(attributes).map(([name, value]) => ({ name, ...typed(value) }));
    this.nodes.push({ opType, input, output: [name], attribute });
    return name;
  }

  /** A node with several outputs. */
  fork(opType: string, input: string[], outputs: number): string[] {
    const output = Array.from({ length: outputs }, (_, i) => `value${this.nodes.length}.${i}`);
    this.nodes.push({ opType, input, output });
    return output;
  }

  encode(name: string, inputs: Shapes, outputs: Shapes): Uint8Array {
    const graph = {
      name,
      node: this.nodes,
      initializer: this.constants,
      input: describe(inputs),
      output: describe(outputs),
    };
    const model = { irVersion: 8n, producerName: 'baleen', opsetImport: [{ version: 17n }], graph };
    return toBinary(ModelProtoSchema, create(ModelProtoSchema, model));
  }
}
