// Bounds the AUC of a file of labels and scores, of any size.
// usage: npm install && node evaluate.mjs HOST:PORT FILE [PROTO_DIRECTORY]
import { createReadStream } from "node:fs";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

const inCheckout = fileURLToPath(new URL("../../../proto", import.meta.url));
const [address, file, protos = inCheckout] = process.argv.slice(2);
const definition = protoLoader.loadSync("rankbound/v1/evaluation.proto", {
  includeDirs: [protos],
  longs: Number,
  defaults: true,
});
const { EvaluationService } = grpc.loadPackageDefinition(definition).rankbound.v1;
const service = new EvaluationService(address, grpc.credentials.createInsecure());

const call = service.EvaluateStream((error, response) => {
  if (error) {
    console.error(error.details);
    process.exit(error.code === grpc.status.INVALID_ARGUMENT ? 2 : 3);
  }
  console.log(response.summary);
  console.log(response.auc, response.guaranteed.lower, response.guaranteed.upper);
  service.close();
});
for await (const data of createReadStream(file, { highWaterMark: 1 << 20 })) {
  if (!call.write({ table: { data } })) await once(call, "drain");
}
call.end();
