import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import { Float16Array } from '@petamoriken/float16';
import { AttributeProto_AttributeType, ModelProtoSchema, NodeProtoSchema, TensorProto_DataType } from 'onnx-buf';

const { FLOAT, FLOAT16 } = TensorProto_DataType;

const halfOf = (name: string) => `${name}.half`;

function cast(input: string, output: string, to: TensorProto_DataType) {
  const attribute = [{ name: 'to', type: AttributeProto_AttributeType.INT, i: BigInt(to) }];
  return create(NodeProtoSchema, { opType: 'Cast', input: [input], output: [output], attribute });
}

/** A ResNet of `models/` that computes in 16-bit floats. It still takes and gives 32-bit ones. */
export function inHalfPrecision(file: Uint8Array): Uint8Array {
  const model = fromBinary(ModelProtoSchema, file);
  const graph = model.graph!;
  for (const constant of graph.initializer.filter(({ dataType }) => dataType === Number(FLOAT))) {
    const floats = new Float32Array(new Uint8Array(constant.rawData).buffer);
    constant.rawData = new Uint8Array(new Float16Array(floats).buffer);
    constant.dataType = FLOAT16;
  }

  const outer = new Set([...graph.input, ...graph.output].map(({ name }) => name));
  const inner = (name: string) => (outer.has(name) ? halfOf(name) : name);
  for (const node of graph.node) {
    node.input = node.input.map(inner);
    node.output = node.output.map(inner);
  }
  graph.node.unshift(...graph.input.map(({ name }) => cast(name, halfOf(name), FLOAT16)));
  graph.node.push(...graph.output.map(({ name }) => cast(halfOf(name), name, FLOAT)));
  return toBinary(ModelProtoSchema, model);
}
