import { describeEncoders } from "./encoders.ts";

describeEncoders("embeddings-relatives.json");
