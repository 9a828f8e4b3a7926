import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType,
  ModelProtoSchema,
  TensorProto_DataType,
  type NodeProtoSchema,
  type TensorProtoSchema,
} from 'onnx-buf';
import type { Tensor } from './weights.ts';

/** Named axes are dynamic. */
export type Shapes = Record<string, (number | string)[]>;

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

/** Builds a float32 ONNX graph. Each method returns the name of the value it adds. */
export class Graph {
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly constants: MessageInitShape<typeof TensorProtoSchema>[] = [];

  constant({ shape, values }: Tensor): string {
    const name = `constant${this.constants.length}`;
    const rawData = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.constants.push({ name, dims: shape.map(BigInt), dataType: TensorProto_DataType.FLOAT, rawData });
    return name;
  }

  node(opType: string, input: string[], lists: Record<string, number[]> = {}, output?: string): string {
    const name = output ?? `value${this.nodes.length}`;
    const attribute = Object.entries(lists).map(([name, list]) => ({
      name,
      type: AttributeProto_AttributeType.INTS,
      ints: list.map(BigInt),
    }));
    this.nodes.push({ opType, input, output: [name], attribute });
    return name;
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
